"""Salted password hashes, each of which records its own work factor."""

import hashlib
import hmac
import secrets


def hash_password(password: str, iterations: int) -> str:
    salt = secrets.token_hex(16)
    return f"{iterations}${salt}${derive(password, salt, iterations)}"


def password_matches(password: str, stored: str) -> bool:
    iterations, salt, expected = stored.split("$")
    return hmac.compare_digest(derive(password, salt, int(iterations)), expected)


def derive(password: str, salt: str, iterations: int) -> str:
    return hashlib.pbkdf2_hmac("sha256", password.encode(), salt.encode(), iterations).hex()
