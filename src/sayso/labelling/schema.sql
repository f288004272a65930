CREATE TABLE people (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE COLLATE NOCASE,
    secret TEXT NOT NULL
);

CREATE TABLE tasks (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE COLLATE NOCASE,
    kinds TEXT NOT NULL,
    overlap INTEGER NOT NULL,
    -- A digest of the input and the settings, so that the same command resumes the same task.
    origin TEXT NOT NULL UNIQUE
);

CREATE TABLE assignments (
    task INTEGER NOT NULL REFERENCES tasks ON DELETE CASCADE,
    person INTEGER NOT NULL REFERENCES people,
    PRIMARY KEY (task, person)
);

-- A task's sentences are offered in the order of their ids.
CREATE TABLE sentences (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    task INTEGER NOT NULL REFERENCES tasks ON DELETE CASCADE,
    name TEXT NOT NULL,
    text TEXT NOT NULL,
    lang TEXT NOT NULL,
    split TEXT,
    blind INTEGER NOT NULL,
    proposals TEXT NOT NULL,
    hints TEXT NOT NULL,
    extra TEXT NOT NULL
);

CREATE INDEX sentences_of_task ON sentences (task);

-- The sentence that each person has on screen, which others are not offered meanwhile.
CREATE TABLE holds (
    task INTEGER NOT NULL,
    person INTEGER NOT NULL,
    sentence INTEGER NOT NULL,
    since REAL NOT NULL,
    PRIMARY KEY (task, person),
    FOREIGN KEY (task, person) REFERENCES assignments ON DELETE CASCADE
);

-- Person 0 is the review. Every change takes a revision that was never used before.
CREATE TABLE answers (
    revision INTEGER PRIMARY KEY AUTOINCREMENT,
    sentence INTEGER NOT NULL REFERENCES sentences,
    person INTEGER NOT NULL,
    labels TEXT NOT NULL,
    complete TEXT NOT NULL,
    unsure INTEGER NOT NULL,
    saved TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    UNIQUE (sentence, person)
);
