"""HTML and SVG in which text is escaped unless it is already markup."""

import html


class Markup(str):
    """Text that is ready to be written into a page."""


def tag(name: str, /, *children: str, **attributes: object) -> Markup:
    """``tag("p.note", "text", title="x")``. Underscores in an attribute become hyphens."""
    element, *classes = name.split(".")
    given = {"class": " ".join(classes).strip(), **attributes}
    written = "".join(
        f' {key.replace("_", "-")}="{html.escape(str(value))}"'
        for key, value in given.items()
        if value not in (None, "")
    )
    if element in ("img", "meta"):
        return Markup(f"<{element}{written}>")
    inside = "".join(c if isinstance(c, Markup) else html.escape(c) for c in children)
    return Markup(f"<{element}{written}>{inside}</{element}>")
