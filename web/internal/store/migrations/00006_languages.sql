-- +goose Up

-- A student has a saved program for each language of an exercise.
CREATE TABLE programs_by_language (
    student  TEXT   NOT NULL,
    exercise TEXT   NOT NULL,
    language TEXT   NOT NULL,
    source   TEXT   NOT NULL,
    saved_at BIGINT NOT NULL,
    PRIMARY KEY (student, exercise, language)
);
INSERT INTO programs_by_language SELECT student, exercise, 'python', source, saved_at FROM programs;
DROP TABLE programs;
ALTER TABLE programs_by_language RENAME TO programs;
