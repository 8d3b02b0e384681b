-- +goose Up

-- A student is one person's progress and seats. Any number of browsers and recovery links lead to one.
CREATE TABLE students (
    id       TEXT   PRIMARY KEY,
    revision BIGINT NOT NULL DEFAULT 0, -- rises whenever their attempts change
    attempts BIGINT NOT NULL DEFAULT 0, -- how many rows they have there
    bytes    BIGINT NOT NULL DEFAULT 0  -- of those rows' answers
);

-- Each digest is the SHA-256 of a secret, in hex: a browser's cookie, or the end of a recovery link.
CREATE TABLE browsers (digest TEXT PRIMARY KEY, student TEXT NOT NULL);
CREATE TABLE links    (digest TEXT PRIMARY KEY, student TEXT NOT NULL);
CREATE INDEX browsers_by_student ON browsers (student);
CREATE INDEX links_by_student    ON links (student);

ALTER TABLE attempts RENAME COLUMN visitor TO student;
ALTER TABLE programs RENAME COLUMN visitor TO student;
ALTER TABLE cards    RENAME COLUMN visitor TO student;
ALTER TABLE members  RENAME COLUMN visitor TO student;

-- Each visitor becomes a student. Their cookie's secret was their recovery link's too.
INSERT INTO students (id)
    SELECT student FROM attempts UNION SELECT student FROM programs UNION SELECT student FROM cards UNION SELECT student FROM members;
UPDATE students SET
    attempts = (SELECT count(*) FROM attempts WHERE student = students.id),
    bytes    = (SELECT coalesce(sum(octet_length(answer)), 0) FROM attempts WHERE student = students.id);
INSERT INTO browsers SELECT id, id FROM students;
INSERT INTO links    SELECT id, id FROM students;

-- These are the votes of students who deleted their progress.
DELETE FROM votes WHERE NOT EXISTS (SELECT 1 FROM members WHERE members.class = votes.class AND members.seat = votes.seat);

-- The name without its letter case. Migration 4, which is in Go, fills it in.
ALTER TABLE members ADD COLUMN folded TEXT NOT NULL DEFAULT '';
CREATE INDEX members_by_folded ON members (class, folded);

ALTER TABLE attempts ADD COLUMN times   INTEGER NOT NULL DEFAULT 1;  -- how often the answer was given
ALTER TABLE attempts ADD COLUMN told    INTEGER NOT NULL DEFAULT 0;  -- 1 if it passed when it was first graded here
ALTER TABLE attempts ADD COLUMN version TEXT    NOT NULL DEFAULT ''; -- of the exercise that xp is for, as OWN/BUILT-IN
ALTER TABLE attempts ADD COLUMN layout  TEXT    NOT NULL DEFAULT ''; -- of the form that the answer was given in
UPDATE attempts SET told = 1 WHERE xp > 0;
CREATE INDEX attempts_by_version ON attempts (exercise, version);

-- Has a row while SQLite's files may still hold bytes of a student who was deleted.
CREATE TABLE scrubs (one INTEGER PRIMARY KEY CHECK (one = 1));
INSERT INTO scrubs SELECT 1 WHERE EXISTS (SELECT 1 FROM instructor);

-- Is written only to learn whether writing works.
CREATE TABLE probes (filler TEXT NOT NULL);
