"""The camera, rebuilt from eigenfaces in the browser. Its script is browser/live/camera.js."""

import numpy as np

from eigendash.figures import colours, tiles
from eigendash.ui.dataset import OpenDataset
from eigendash.ui.widgets import downloads, live


def draw(dataset: OpenDataset) -> None:
    """Show the camera with a guide, its weights, and the face that the sidebar's k rebuilds."""
    space, placement = dataset.full_space, dataset.framer.placement
    rows, columns = dataset.faces.shape
    mean, unit = live.shrunk(np.array([space.mean, space.unit + 0 * space.mean], np.float32))
    data = live.pack(
        "camera",
        [dataset.space.n_components],
        **live.send_eigenfaces(dataset),
        base=mean,
        precision=unit**-2,
        height=mean.shape[0],
        width=mean.shape[1],
        sharp=tiles.is_tiny(mean),
        deviations=np.sqrt(space.eigenvalues).tolist(),
        guide=[
            placement.centre.real / columns,
            placement.centre.imag / rows,
            placement.size / rows,
        ],
        colour=colours.BLUE,
        saves=downloads.allowed(),
    )
    live.mount("k", data)
