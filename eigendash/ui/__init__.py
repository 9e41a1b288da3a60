"""The dashboard. Only this package imports Streamlit.

From the top down: `server` starts it; `shell`, `sidebar` and `prefetch` run around every page;
`panels` and `widgets` draw; `edits` changes galleries; `catalogue` and `published` find each data
set's store; `snippets` writes each page's Python; `dataset` caches the library's results; and
`hosting` holds the settings, the stores, the cache, the visitors with their drafts, the class rooms
and the guards.
"""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
# A wheel carries the app inside the package; in a clone it lies beside it.
APP = (_PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent) / "app.py"
