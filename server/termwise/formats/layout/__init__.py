"""Page layout and structured documents: InDesign, OpenDocument and DITA."""
