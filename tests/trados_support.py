"""Trados's files, put together as Trados lays them out."""

import sqlite3
from contextlib import closing

from documents_support import zipped

TRANSLATED, DRAFT = 0x20001, 0x10001
SDLXLIFF = (
    '<xliff xmlns="urn:oasis:names:tc:xliff:document:1.2" version="1.2" '
    'xmlns:sdl="http://sdl.com/FileTypes/SdlXliff/1.0"><file original="a" datatype="x-sdl" '
    'source-language="en-US" target-language="{target}"><body>{units}</body></file></xliff>'
)


def sdlxliff(*sources, target="de-DE"):
    units = "".join(
        f'<trans-unit id="u{n}"><source>{text}</source><seg-source><mrk mtype="seg" mid="{n}">'
        f'{text}</mrk></seg-source><sdl:seg-defs><sdl:seg id="{n}"/></sdl:seg-defs></trans-unit>'
        for n, text in enumerate(sources, start=1)
    )
    return SDLXLIFF.format(target=target, units=units)


def tag(kind, anchor, link=0):
    own = f"<Type>{kind}</Type><Anchor>{anchor}</Anchor><AlignmentAnchor>{link}</AlignmentAnchor>"
    return f"</Value></Text><Tag>{own}</Tag><Text><Value>"


def sdltm(*units, languages=("en-US", "de-DE"), script=""):
    """Each unit is a source, a target, and perhaps flags and a date."""

    def row(source, target, flags=TRANSLATED, date="2020-02-05 15:44:34"):
        frame = (
            "<Segment><Elements><Text><Value>%s</Value></Text></Elements>"
            "<LastElement><Value>again</Value></LastElement></Segment>"
        )
        return frame % source, frame % target, flags, date

    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript(f"""
            CREATE TABLE translation_memories (id INTEGER PRIMARY KEY, source_language,
                target_language);
            CREATE TABLE translation_units (id INTEGER PRIMARY KEY, source_segment, target_segment,
                flags, change_date, change_user); {script}""")
        database.execute("INSERT INTO translation_memories VALUES (1, ?, ?)", languages)
        insert = "INSERT INTO translation_units VALUES (NULL, ?, ?, ?, ?, 'ann')"
        database.executemany(insert, [row(*unit) for unit in units])
        database.commit()
        return database.serialize()


def sdlppx(documents, targets=("de-DE",), cascade="", references=(), **members):
    """`documents` has each file's name and its sources."""
    files = tasks = ""
    for name, sources in documents.items():
        files += f'<ProjectFile Role="Translatable" Name="{name}"><LanguageFiles>'
        for language in ("en-US", *targets):
            path = f"{language}\\{name}"
            members[path.lower()] = sdlxliff(*sources, target=language)
            files += (
                f'<LanguageFile Guid="{path}" LanguageCode="{language}"><FileVersions><FileVersion '
                f'PhysicalPath="{path}" Size="1" FileTimeStamp="old"/></FileVersions>'
                "</LanguageFile>"
            )
            purpose = "ReferenceFile" if name in references else "WorkFile"
            tasks += f'<TaskFile LanguageFileGuid="{path}" Purpose="{purpose}"/>'
        files += "</LanguageFiles></ProjectFile>"
    directions = "".join(
        f'<LanguageDirection SourceLanguageCode="en-US" TargetLanguageCode="{target}"/>'
        for target in targets
    )
    project = (
        '<PackageProject PackageType="ProjectPackage" PackageGuid="g">'
        f"<LanguageDirections>{directions}</LanguageDirections><CascadeItem>{cascade}</CascadeItem>"
        f"<ProjectFiles>{files}</ProjectFiles>"
        f"<Tasks><ManualTask><Files>{tasks}</Files></ManualTask></Tasks></PackageProject>"
    )
    return zipped(**{"job.sdlproj": project}, **members)
