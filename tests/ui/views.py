"""Every page and tab of the dashboard."""

TABS = {
    "start": {},
    "dataset": {"dataset_tab": ["Faces", "A face as numbers", "Use your own photos", "Edit"]},
    "mean_faces": {},
    "pca_by_hand": {"hand_tab": ["Two pixels", "Covariance", "The small-matrix trick", "The SVD"]},
    "eigenfaces": {
        "eigenfaces_tab": [
            *("Mix a face", "All of them", "One in detail", "Fisherfaces", "NMF and ICA"),
            *("Learned filters", "The learned face space"),
        ]
    },
    "variance_explained": {"variance_tab": ["The spectrum", "Do they fit new faces?"]},
    "face_space": {"space_tab": ["The map", "All similarities", "Weights side by side"]},
    "reconstruct": {
        "reconstruct_tab": ["Build a face", "Morph", "A covered face", "Any picture", "Live"]
    },
    "shape_and_texture": {
        "shape_tab": [
            *("The sharp mean", "Take a face apart", "Against eigenfaces"),
            *("Morph", "Add a direction", "Random faces"),
        ]
    },
    "identify": {
        "look": ["Scores", "What if", "Four cases", "Face map"],
        "identify_tab": ["Many photos", "Compare two"],
    },
    "evaluate": {
        "evaluate_tab": [
            *("Mistakes", "Confusion", "Ranks"),
            *("By one setting", "By two settings", "Differences", "ROC"),
        ]
    },
}
VIEWS = [
    (page, link)
    for page, tabs in TABS.items()
    for link in [{key: tab} for key, names in tabs.items() for tab in names] or [{}]
]
# The views that the sidebar's switch fits in colour.
_GREY = {"Fisherfaces", "NMF and ICA", "Learned filters", "The learned face space"}
COLOUR_VIEWS = [
    (page, link)
    for page, link in VIEWS
    if page
    in ("start", "mean_faces", "eigenfaces", "variance_explained", "face_space", "reconstruct")
    and _GREY.isdisjoint(link.values())
]
