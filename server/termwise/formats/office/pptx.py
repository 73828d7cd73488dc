"""PowerPoint: slides, notes, comments, and what the layouts show on slides."""

from termwise.formats.content import ChooseLanguages, Content
from termwise.formats.office import drawing
from termwise.formats.office.package import Package
from termwise.formats.office.runs import simple_slot
from termwise.formats.source import SourceFile
from termwise.formats.xmlstream import Element


def read(file: SourceFile, choose: ChooseLanguages) -> Content:
    package = Package(file)
    if not package.names(r"ppt/presentation\.xml"):
        raise package.damaged()
    languages = choose("", "")
    roots = package.parts(r"ppt/slides/[^/]+\.xml")
    roots += package.parts(rf"ppt/((notesSlides|comments)/[^/]+\.xml|{drawing.SHARED_PARTS})")
    for layout in package.parts(r"ppt/slide(Layouts|Masters)/[^/]+\.xml"):
        roots += filter(_shows_on_slides, layout.iter("{*}sp", "{*}graphicFrame"))
    slots = [slot for root in roots for slot in drawing.slots(root, languages)]
    slots += (simple_slot(text) for root in roots for text in root.iterfind("{*}cm/{*}text"))
    return Content(languages, slots, package.data)


def _shows_on_slides(shape: Element) -> bool:
    """A placeholder's text is only a prompt for the author."""
    placeholder = shape.find(".//{*}ph")
    return placeholder is None or placeholder.get("type") in ("ftr", "hdr")
