"""Build from the repository's root: sphinx-build -c docs . build/html

With the root as the source, a link between files works both here and in plain Markdown.
"""

from importlib.metadata import version as installed_version

project = "automlclust"
release = installed_version(project)

root_doc = "docs/index"
include_patterns = ["*.md", "benchmarks/**.md", "docs/**.md", "examples/*.md"]
exclude_patterns = [".*", "build"]

extensions = ["myst_parser", "numpydoc", "sphinx.ext.autodoc"]
myst_heading_anchors = 3
# Smart quotes would turn the -- of an option into a dash.
smartquotes = False

default_role = "code"
add_module_names = False
# The docstrings give the types in users' terms, and the annotations in private aliases.
autodoc_typehints = "none"
autodoc_member_order = "bysource"
numpydoc_show_class_members = False
autosummary_generate = False

html_theme = "furo"
html_title = f"{project} {release}"
html_show_copyright = False
