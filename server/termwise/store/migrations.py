"""The store's format versions. Add a migration; never edit a released one."""

MIGRATIONS = [
    """
    CREATE TABLE files (sha256 TEXT PRIMARY KEY, name TEXT NOT NULL, used REAL NOT NULL);
    CREATE TABLE profiles (
        name TEXT PRIMARY KEY,
        source_language TEXT NOT NULL,
        target_language TEXT NOT NULL,
        formality TEXT NOT NULL,
        style TEXT NOT NULL
    );
    CREATE TABLE profile_files (
        position INTEGER PRIMARY KEY,
        profile TEXT NOT NULL REFERENCES profiles ON DELETE CASCADE,
        role TEXT NOT NULL,
        sha256 TEXT NOT NULL REFERENCES files,
        name TEXT NOT NULL
    );
    CREATE INDEX profile_files_by_profile ON profile_files (profile)
    """,
    """
    CREATE TABLE own_terms (
        profile TEXT NOT NULL REFERENCES profiles ON DELETE CASCADE,
        source_language TEXT NOT NULL,
        target_language TEXT NOT NULL,
        source TEXT NOT NULL,
        target TEXT NOT NULL,
        status TEXT NOT NULL,
        part_of_speech TEXT NOT NULL,
        definition TEXT NOT NULL,
        UNIQUE (profile, source_language, target_language, source, target)
    );
    CREATE TABLE glossaries (
        id TEXT PRIMARY KEY,
        profile TEXT REFERENCES profiles ON DELETE CASCADE,
        name TEXT NOT NULL,
        created TEXT NOT NULL,
        entries TEXT NOT NULL
    );
    CREATE TABLE tokens (name TEXT PRIMARY KEY, sha256 TEXT NOT NULL UNIQUE, profiles TEXT NOT NULL)
    """,
    """
    ALTER TABLE profiles ADD COLUMN ignored TEXT NOT NULL DEFAULT '';
    ALTER TABLE profiles ADD COLUMN meaning INTEGER NOT NULL DEFAULT FALSE;
    CREATE TABLE term_edits (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        profile TEXT NOT NULL REFERENCES profiles ON DELETE CASCADE,
        source_language TEXT NOT NULL,
        target_language TEXT NOT NULL,
        kind TEXT NOT NULL,
        source TEXT NOT NULL,
        target TEXT NOT NULL,
        status TEXT NOT NULL,
        part_of_speech TEXT NOT NULL,
        definition TEXT NOT NULL,
        is_inherited INTEGER NOT NULL
    );
    INSERT INTO term_edits SELECT NULL, profile, source_language, target_language,
        iif(status = 'discarded', 'removed', 'added'), source, target,
        iif(status = 'discarded', 'admitted', status), part_of_speech, definition, TRUE
        FROM own_terms ORDER BY rowid;
    DROP TABLE own_terms;
    CREATE TABLE jobs (id TEXT PRIMARY KEY, profile TEXT REFERENCES profiles ON DELETE CASCADE);
    CREATE TABLE job_files (
        job TEXT NOT NULL REFERENCES jobs ON DELETE CASCADE,
        sha256 TEXT NOT NULL REFERENCES files
    );
    CREATE TABLE uploads (
        token TEXT NOT NULL REFERENCES tokens ON DELETE CASCADE,
        sha256 TEXT NOT NULL REFERENCES files ON DELETE CASCADE,
        name TEXT NOT NULL,
        PRIMARY KEY (token, sha256)
    );
    CREATE TABLE pins (process TEXT NOT NULL, sha256 TEXT NOT NULL REFERENCES files)
    """,
]
