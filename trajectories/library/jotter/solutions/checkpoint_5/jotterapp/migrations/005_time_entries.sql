CREATE TABLE time_entries (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    note_id INTEGER NOT NULL REFERENCES notes (id) ON DELETE CASCADE,
    date TEXT NOT NULL,
    minutes INTEGER NOT NULL,
    billable_minutes INTEGER NOT NULL
);

CREATE INDEX time_entries_by_note ON time_entries (note_id, date);
