"""`group`, which sorts every face of a source by person."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from eigendash.detection.framing import Framer
from eigendash.errors import EigendashError
from eigendash.faces.faceset import FaceSet
from eigendash.faces.limits import LOCAL, Limits
from eigendash.gallery.gallery import Gallery
from eigendash.grouping.clustering import cluster_faces
from eigendash.grouping.known import with_known_people
from eigendash.grouping.result import Grouping
from eigendash.loading import Loader, LoadOptions
from eigendash.progress import Progress, silent
from eigendash.recognition.embedding import Embedder
from eigendash.recognition.methods import LEARNED, Method
from eigendash.sources.entries import Source
from eigendash.sources.photos.found import PhotoFaces
from eigendash.types import Array, Grey


def group(
    source: Source | FaceSet,
    *,
    gallery: Gallery | None = None,
    method: Callable[[Grey], Array] | Method | None = None,
    exclude: Sequence[str] = (),
    frame: str = "auto",
    shape: tuple[int, int] | None = None,
    layout: str | None = None,
    encoding: str | None = None,
    limits: Limits = LOCAL,
    progress: Progress = silent,
) -> Grouping:
    """Sort every face of every photo by person. Any names that the source has are ignored.

    Parameters
    ----------
    source : str, path, sequence of Upload or FaceSet
        Anything that `load` reads, or faces that are loaded already.
    gallery : Gallery, optional
        People who are known already. Each who is seen gets one group, which `names` gives.
    method : callable or Method, optional
        An embedding: a function from (n, height, width) uint8 faces to (n, d) numbers, which are
        compared by cosine. By default the learned face space is used.
    exclude, frame, shape, layout, encoding, limits, progress
        As for `load`.

    Returns
    -------
    Grouping

    Raises
    ------
    EigendashError
        If the source cannot be read, or holds no face.
    """
    chosen = Method() if method is None else Method.of(method)
    if not chosen.is_outside and chosen.name != LEARNED:
        raise EigendashError(
            f"{chosen.name} learns from named faces, so it cannot group. Leave out the method, "
            "or give an embedding function."
        )
    if gallery is not None:
        if not isinstance(gallery, Gallery):
            raise EigendashError("gallery must be a Gallery. Open a file with Gallery.load(path).")
        gallery.prepare(progress)
    if isinstance(source, FaceSet):
        grouping = group_faces(PhotoFaces.of(source), chosen, progress)
    else:
        options = LoadOptions(exclude, frame=frame, shape=shape, layout=layout, encoding=encoding)
        # Faces that are framed as the gallery's need not be searched for again to be identified.
        loader = Loader(source, limits, gallery.framer if gallery and frame == "auto" else None)
        grouping = group_faces(loader.every_face(options, progress), chosen, progress)
        grouping = replace(grouping, source=source if loader.found else None, options=options)
    return with_known_people(grouping, gallery) if gallery else grouping


def group_faces(found: PhotoFaces, method: Method, progress: Progress = silent) -> Grouping:
    """Sort faces by the method's own embedding, or by the learned face space if it has none."""
    images = found.faces.images
    if not len(images):
        raise EigendashError("There are no faces to group.")
    embedder = Embedder.of(method, Framer.of(found.faces))
    embeddings = embedder(images, progress=progress).rows
    # Copies would pass for a person whose photos are very alike, so one stands for them all.
    copies = found.copies
    firsts = [faces[0] for faces in copies]
    distinct = embeddings if len(firsts) == len(embeddings) else embeddings[firsts]
    clusters = cluster_faces(distinct, embedder, found.photos[firsts], progress)
    people = [sorted(face for i in cluster for face in copies[i]) for cluster in clusters]
    people.sort(key=lambda faces: (-len(faces), faces[0]))
    groups = [faces for faces in people if len(faces) > 1]
    alone = [faces[0] for faces in people[len(groups) :]]
    return Grouping(found, groups, alone, embeddings=embeddings, embedder=embedder)
