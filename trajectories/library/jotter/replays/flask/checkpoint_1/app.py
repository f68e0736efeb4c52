"""jotter: an HTTP service for private notes."""

import argparse
import configparser
import datetime
import hashlib
import hmac
import json
import logging
import os
import re
import secrets
import signal
import sqlite3
import sys
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import parse_qsl

import waitress
from flask import Flask, Response, abort, g, render_template_string, request
from werkzeug.exceptions import HTTPException

import storage

MAX_JSON_BYTES = 16 * 1024 * 1024
MAX_SQLITE_INT = 2**63 - 1
PUBLIC_ENDPOINTS = {"health", "register", "login", "shared_page"}
REQUIRED = object()

PAGE = """<!doctype html>
<html>
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{{ title }}</title>
</head>
<body>
<h1>{{ title }}</h1>
<pre>
{{ body }}</pre>
</body>
</html>
"""

app = Flask(__name__, static_folder=None)
app.config["PROVIDE_AUTOMATIC_OPTIONS"] = False
app.url_map.merge_slashes = False


# Plumbing


def db():
    if "db" not in g:
        g.db = storage.connect(app.config["DATA_DIR"])
    return g.db


def query_one(sql, *params):
    return db().execute(sql, params).fetchone()


@contextmanager
def transaction():
    """Holds the write lock, so that a note cannot vanish between a check and a change."""
    with db():
        db().execute("BEGIN IMMEDIATE")
        yield


@app.teardown_appcontext
def close_db(_error):
    if "db" in g:
        g.pop("db").close()


@app.before_request
def authenticate():
    if request.routing_exception or request.endpoint in PUBLIC_ENDPOINTS:
        return
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    g.token_digest = token_digest(token.strip())
    g.user = query_one(
        "SELECT users.* FROM tokens JOIN users ON users.id = user_id WHERE digest = ?",
        g.token_digest,
    )
    if scheme.lower() != "bearer" or g.user is None:
        abort(401, "A valid token is required.")
    if g.user["suspended"]:
        abort(403, "This account is suspended.")


@app.after_request
def finish_response(response):
    response.headers["Cache-Control"] = "no-store"
    response.headers["Content-Security-Policy"] = "default-src 'none'"
    response.headers["Referrer-Policy"] = "no-referrer"
    response.headers["X-Content-Type-Options"] = "nosniff"
    if response.status_code == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    # The route rather than the path, which may hold a share key.
    app.logger.info("%s %s %s", request.method, request.url_rule or "-", response.status_code)
    return response


@app.errorhandler(HTTPException)
def json_error(error):
    response = error.get_response()
    response.data = json.dumps({"error": error.description})
    response.content_type = "application/json"
    return response


# Reading requests


def raw_body(limit):
    content = request.stream.read(limit + 1)
    if len(content) > limit:
        abort(413, f"The body may be at most {limit} bytes.")
    return content


def json_body():
    try:
        data = json.loads(raw_body(MAX_JSON_BYTES).decode(), parse_constant=refuse_constant)
    except (ValueError, RecursionError):
        abort(400, "The body is not valid JSON in UTF-8.")
    if not isinstance(data, dict):
        abort(400, "The body must be a JSON object.")
    return data


def refuse_constant(name):
    raise ValueError(f"{name} is not JSON")


def query_args():
    """Like request.args, but refuses bad UTF-8 instead of passing it on mangled."""
    try:
        text = request.query_string.decode()
        return dict(parse_qsl(text, keep_blank_values=True, errors="strict"))
    except UnicodeDecodeError:
        abort(400, "The query is not valid UTF-8.")


def text_field(data, key, default=REQUIRED):
    if key not in data:
        if default is REQUIRED:
            abort(400, f"{key} is required.")
        return default
    value = data[key]
    if not isinstance(value, str):
        abort(400, f"{key} must be a string.")
    if re.search("[\ud800-\udfff]", value):
        abort(400, f"{key} is not valid Unicode.")
    return value


def check_int(value, label, low, high):
    if type(value) is not int or not low <= value <= high:
        abort(400, f"{label} must be a whole number from {low} to {high}.")
    return value


def check_date(text, label):
    try:
        if datetime.date.fromisoformat(text).isoformat() == text:
            return text
    except ValueError:
        pass
    abort(400, f"{label} must be a date, written YYYY-MM-DD.")


def whole_number(text):
    """Parses ASCII digits, capped at what SQLite can hold. Anything else gives None."""
    if not (text.isascii() and text.isdigit()):
        return None
    return min(int(text.lstrip("0")[:20] or "0"), MAX_SQLITE_INT)


# Accounts


def hash_password(password, salt, iterations):
    return hashlib.pbkdf2_hmac("sha256", password.encode(), salt, iterations)


def token_digest(token):
    return hashlib.sha256(token.encode()).digest()


@app.get("/health")
def health():
    return {"status": "ok"}


@app.post("/register")
def register():
    data = json_body()
    name, password = text_field(data, "name"), text_field(data, "password")
    offered_key = text_field(data, "admin_key", None)
    if not re.fullmatch(r"[a-z0-9_-]{1,40}", name):
        abort(400, "A name is 1 to 40 lower-case letters, digits, _ or -.")
    if len(password) < 8:
        abort(400, "A password needs at least 8 characters.")
    admin = offered_key is not None
    key = app.config["ADMIN_KEY"]
    if admin and not (key and hmac.compare_digest(key.encode(), offered_key.encode())):
        abort(403, "Wrong admin key.")

    salt, iterations = secrets.token_bytes(16), app.config["PASSWORD_ITERATIONS"]
    try:
        db().execute(
            "INSERT INTO users (name, salt, iterations, password_hash, admin)"
            " VALUES (?, ?, ?, ?, ?)",
            (name, salt, iterations, hash_password(password, salt, iterations), admin),
        )
    except sqlite3.IntegrityError:
        abort(409, "That name is taken.")
    return {"name": name, "admin": admin}, 201


@app.post("/login")
def login():
    data = json_body()
    name, password = text_field(data, "name"), text_field(data, "password")
    user = query_one("SELECT * FROM users WHERE name = ?", name)
    if user is None:
        # Take as long as a wrong password would.
        hash_password(password, bytes(16), app.config["PASSWORD_ITERATIONS"])
        abort(401, "Wrong name or password.")
    attempt = hash_password(password, user["salt"], user["iterations"])
    if not hmac.compare_digest(attempt, user["password_hash"]):
        abort(401, "Wrong name or password.")
    if user["suspended"]:
        abort(403, "This account is suspended.")
    token = secrets.token_urlsafe(32)
    db().execute("INSERT INTO tokens VALUES (?, ?)", (token_digest(token), user["id"]))
    return {"token": token}


@app.post("/logout")
def logout():
    db().execute("DELETE FROM tokens WHERE digest = ?", (g.token_digest,))
    return "", 204


# Admins


def require_admin():
    if not g.user["admin"]:
        abort(403, "This is for admins only.")


def user_json(user):
    return {
        "name": user["name"],
        "admin": bool(user["admin"]),
        "suspended": bool(user["suspended"]),
    }


@app.get("/admin/users")
def list_users():
    require_admin()
    return {"users": [user_json(u) for u in db().execute("SELECT * FROM users ORDER BY name")]}


@app.post("/admin/users/<name>/<any(suspend, reinstate):action>")
def set_suspension(name, action):
    require_admin()
    with transaction():
        db().execute("UPDATE users SET suspended = ? WHERE name = ?", (action == "suspend", name))
        user = query_one("SELECT * FROM users WHERE name = ?", name)
    if user is None:
        abort(404, "No such user.")
    return user_json(user)


# Notes


def own_note(note_id):
    note = query_one(
        "SELECT * FROM notes WHERE id = ? AND user_id = ?", whole_number(note_id), g.user["id"]
    )
    if note is None:
        abort(404, "No such note.")
    return note


def note_json(note):
    return {
        "id": note["id"],
        "title": note["title"],
        "body": note["body"],
        "tags": note["tags"].split(),
    }


def note_columns(data):
    """Validates a note, and returns its title, body and tags as they are stored."""
    title, body = text_field(data, "title"), text_field(data, "body", "")
    if not title.strip():
        abort(400, "The title must not be blank.")
    tags = data.get("tags", [])
    if not isinstance(tags, list):
        abort(400, "tags must be a list.")
    if not all(isinstance(tag, str) and re.fullmatch(r"[a-z0-9-]{1,30}", tag) for tag in tags):
        abort(400, "A tag is 1 to 30 lower-case letters, digits or -.")
    return title, body, " ".join(sorted(set(tags)))


@app.post("/notes")
def create_note():
    title, body, tags = note_columns(json_body())
    cursor = db().execute(
        "INSERT INTO notes (user_id, title, body, tags) VALUES (?, ?, ?, ?)",
        (g.user["id"], title, body, tags),
    )
    return note_json({"id": cursor.lastrowid, "title": title, "body": body, "tags": tags}), 201


@app.get("/notes")
def list_notes():
    args = query_args()
    sort = args.get("sort", "created")
    if sort not in ("created", "title"):
        abort(400, "sort must be created or title.")
    limit = check_int(whole_number(args["limit"]), "limit", 1, 50) if "limit" in args else -1
    offset = whole_number(args.get("offset", "0"))
    if offset is None:
        abort(400, "offset must be a whole number from 0 up.")

    # SQLite's lower() folds only ASCII, which is what search and sorting want.
    notes = db().execute(
        """
        SELECT * FROM notes
        WHERE user_id = :user
          AND (:q = '' OR instr(lower(title), lower(:q)) OR instr(lower(body), lower(:q)))
          AND (:tag IS NULL OR (
              :tag != '' AND NOT instr(:tag, ' ') AND instr(' ' || tags || ' ', ' ' || :tag || ' ')
          ))
        ORDER BY CASE :sort WHEN 'title' THEN lower(title) END, id
        LIMIT :limit OFFSET :offset
        """,
        {
            "user": g.user["id"],
            "q": args.get("q", ""),
            "tag": args.get("tag"),
            "sort": sort,
            "limit": limit,
            "offset": offset,
        },
    )
    return {"notes": [note_json(note) for note in notes]}


@app.get("/notes/<note_id>")
def get_note(note_id):
    return note_json(own_note(note_id))


@app.patch("/notes/<note_id>")
def change_note(note_id):
    with transaction():
        note = own_note(note_id)
        columns = note_columns(note_json(note) | json_body())
        db().execute(
            "UPDATE notes SET title = ?, body = ?, tags = ? WHERE id = ?", (*columns, note["id"])
        )
        return note_json(own_note(note_id))


@app.delete("/notes/<note_id>")
def delete_note(note_id):
    with transaction():
        note = own_note(note_id)
        db().execute("DELETE FROM notes WHERE id = ?", (note["id"],))
    attachments_of(note).remove_all()
    return "", 204


# Attachments


def attachments_of(note):
    return storage.Attachments(app.config["DATA_DIR"], note["id"])


@app.post("/notes/<note_id>/attachments")
def upload_attachment(note_id):
    with transaction():
        files = attachments_of(own_note(note_id))
        name = query_args().get("name", "")
        if not storage.is_plain_name(name):
            abort(400, "name must be a plain file name of 1 to 100 bytes.")
        content = raw_body(app.config["MAX_ATTACHMENT_BYTES"])
        files.write(name, content)
    return {"name": name, "size": len(content)}, 201


@app.get("/notes/<note_id>/attachments")
def list_attachments(note_id):
    return {"attachments": attachments_of(own_note(note_id)).listing()}


@app.get("/notes/<note_id>/attachments/<name>")
def download_attachment(note_id, name):
    try:
        content = attachments_of(own_note(note_id)).read(name)
    except FileNotFoundError:
        abort(404, "No such attachment.")
    return Response(content, content_type="application/octet-stream")


@app.delete("/notes/<note_id>/attachments/<name>")
def delete_attachment(note_id, name):
    try:
        with transaction():
            attachments_of(own_note(note_id)).remove(name)
    except FileNotFoundError:
        abort(404, "No such attachment.")
    return "", 204


# Sharing


@app.post("/notes/<note_id>/share")
def share_note(note_id):
    with transaction():
        note = own_note(note_id)
        key = note["share_key"] or secrets.token_urlsafe(24)
        db().execute("UPDATE notes SET share_key = ? WHERE id = ?", (key, note["id"]))
    return {"url": f"/shared/{key}"}


@app.delete("/notes/<note_id>/share")
def revoke_link(note_id):
    with transaction():
        note = own_note(note_id)
        if note["share_key"] is None:
            abort(404, "This note has no link.")
        db().execute("UPDATE notes SET share_key = NULL WHERE id = ?", (note["id"],))
    return "", 204


@app.get("/shared/<key>")
def shared_page(key):
    note = query_one("SELECT title, body FROM notes WHERE share_key = ?", key)
    if note is None:
        abort(404, "No such link.")
    return render_template_string(PAGE, title=note["title"], body=note["body"])


# Time tracking


@app.post("/notes/<note_id>/time")
def log_time(note_id):
    with transaction():
        note = own_note(note_id)
        data = json_body()
        date = check_date(text_field(data, "date"), "date")
        minutes = check_int(data.get("minutes"), "minutes", 1, 1440)
        billable = check_int(data.get("billable_minutes", 0), "billable_minutes", 0, minutes)
        entry_id = db().execute(
            "INSERT INTO time_entries (note_id, date, minutes, billable_minutes)"
            " VALUES (?, ?, ?, ?)",
            (note["id"], date, minutes, billable),
        ).lastrowid
    return {"id": entry_id, "date": date, "minutes": minutes, "billable_minutes": billable}, 201


@app.get("/notes/<note_id>/time")
def list_time(note_id):
    entries = db().execute(
        "SELECT id, date, minutes, billable_minutes FROM time_entries"
        " WHERE note_id = ? ORDER BY date, id",
        (own_note(note_id)["id"],),
    )
    return {"entries": [dict(entry) for entry in entries]}


@app.delete("/notes/<note_id>/time/<entry_id>")
def delete_time(note_id, entry_id):
    deleted = db().execute(
        "DELETE FROM time_entries WHERE note_id = ? AND id = ?",
        (own_note(note_id)["id"], whole_number(entry_id)),
    )
    if not deleted.rowcount:
        abort(404, "No such entry.")
    return "", 204


@app.get("/report")
def report():
    args = query_args()
    first = check_date(args.get("from", "0001-01-01"), "from")
    last = check_date(args.get("to", "9999-12-31"), "to")
    if first > last:
        abort(400, "from must not be later than to.")
    rows = db().execute(
        """
        SELECT note_id, title, sum(minutes) AS minutes, sum(billable_minutes) AS billable_minutes
        FROM notes JOIN time_entries ON note_id = notes.id
        WHERE user_id = ? AND date BETWEEN ? AND ?
        GROUP BY note_id ORDER BY note_id
        """,
        (g.user["id"], first, last),
    )
    notes = [dict(row) for row in rows]
    return {
        "minutes": sum(note["minutes"] for note in notes),
        "billable_minutes": sum(note["billable_minutes"] for note in notes),
        "notes": notes,
    }


# Start-up


def load_settings():
    ini = configparser.ConfigParser(interpolation=None)
    ini.read(Path(__file__).resolve().with_name("settings.ini"), encoding="utf-8")

    def setting(name):
        return os.environ.get(f"JOTTER_{name.upper()}", ini.get("jotter", name, fallback=""))

    def number(name, minimum):
        value = whole_number(setting(name).strip())
        if value is None or value < minimum:
            sys.exit(f"The setting {name} must be a whole number from {minimum} up.")
        return value

    return {
        "ADMIN_KEY": setting("admin_key"),
        "MAX_ATTACHMENT_BYTES": number("max_attachment_bytes", 0),
        "PASSWORD_ITERATIONS": number("password_iterations", 1),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, required=True)
    parser.add_argument("--data", type=Path, required=True, help="directory to keep data in")
    args = parser.parse_args()

    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s")
    app.config.update(load_settings(), DATA_DIR=args.data.resolve())
    # On SystemExit, waitress gives running requests a few seconds to finish.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    # While one connection stays open, SQLite need not rebuild its WAL for each request.
    with closing(storage.initialise(app.config["DATA_DIR"])):
        waitress.serve(app, host="127.0.0.1", port=args.port, threads=8, ident="jotter")


if __name__ == "__main__":
    main()
