"""What needs POSIX: worker processes, the server, and the locks on a job's folder."""

from ccgparse.base.errors import CcgError


def is_posix() -> bool:
    try:
        import fcntl  # noqa: F401
    except ImportError:
        return False
    return True


def require_posix(purpose: str) -> None:
    if not is_posix():
        raise CcgError(f"{purpose} needs a POSIX system: use Linux, macOS, WSL or the Docker image")


def try_to_lock(descriptor: int) -> bool:
    """False if another process holds the lock. It lasts until the file is closed."""
    import fcntl

    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
