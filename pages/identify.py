from eigendash.ui import shell, show
from eigendash.ui.identify import many, one, pair, settings

lab = shell.page("Identify", "Who is this?")
asked = settings.choose(lab)
show.tabs(
    "identify_tab",
    {
        "One photo": lambda: one.panel(lab, asked),
        "Many photos": lambda: many.panel(lab, asked),
        "Compare two": lambda: pair.panel(lab, asked),
    },
)
