"""`pip install`, but faster. The Makefile runs this with the Python of `.venv` and with pip's arguments.

uv installs our requirements several times faster than pip, but does not read pip's configuration. So it is used only
when every pip setting can be passed on to it. Otherwise, and whenever uv fails, pip does the work.
"""

import ast
import os
import subprocess
import sys

UV = "uv==0.13.15"

# Each pip setting's variable in uv, and what separates several values there.
_UV_VARIABLES = {
    "index-url": ("UV_INDEX_URL", " "),
    "extra-index-url": ("UV_EXTRA_INDEX_URL", " "),
    "find-links": ("UV_FIND_LINKS", ","),
    "constraint": ("UV_CONSTRAINT", " "),
    "cert": ("SSL_CERT_FILE", " "),
    "trusted-host": ("UV_INSECURE_HOST", " "),
    "no-cache-dir": ("UV_NO_CACHE", " "),
    "retries": ("UV_HTTP_RETRIES", " "),
    "timeout": ("UV_HTTP_TIMEOUT", " "),
    "default-timeout": ("UV_HTTP_TIMEOUT", " "),
}
# These change neither what is installed in a venv nor where it comes from.
_IRRELEVANT_SETTINGS = {
    "break-system-packages",
    "cache-dir",
    "config-file",
    "disable-pip-version-check",
    "no-input",
    "progress-bar",
    "require-virtualenv",
    "root-user-action",
}
# The sections that `pip install` reads. A later one overrides an earlier one.
_SECTIONS = ("global", "install", ":env:")
# Like pip: ignore uv's own settings, trust the system's certificates, and search every index.
_LIKE_PIP = ("--no-config", "--system-certs", "--index-strategy=unsafe-best-match")
_INSTALL = ("install", "--quiet", "--disable-pip-version-check")


def uv_variables(pip_config: str) -> dict[str, str] | None:
    """Translates the output of `pip config list`. None if uv could not follow it exactly."""
    settings: dict[str, dict[str, str]] = {section: {} for section in _SECTIONS}
    for line in pip_config.splitlines():
        key, _, quoted_value = line.partition("=")
        section, _, name = key.partition(".")
        if section not in settings or name in _IRRELEVANT_SETTINGS:
            continue
        # A name is listed twice when two files set it, and the list doesn't say which file wins.
        if name not in _UV_VARIABLES or name in settings[section]:
            return None
        settings[section][name] = ast.literal_eval(quoted_value)
    variables = {}
    for section in _SECTIONS:
        for name, value in settings[section].items():
            variable, separator = _UV_VARIABLES[name]
            if value:
                variables[variable] = separator.join(value.split())
    return variables


def _find_pip() -> tuple[list[str], str]:
    """A command that runs pip on `.venv`, and its configuration. Borrowing the base Python's pip saves seconds."""
    pip = [os.path.realpath(sys.executable), "-m", "pip", "--python", sys.executable]
    listed = subprocess.run([*pip, "config", "list"], capture_output=True, text=True)
    if listed.returncode == 0:
        return pip, listed.stdout
    subprocess.run(
        [sys.executable, "-m", "ensurepip", "--default-pip"], stdout=subprocess.DEVNULL, check=True
    )
    pip = [sys.executable, "-m", "pip"]
    return pip, subprocess.check_output([*pip, "config", "list"], text=True)


def _install_with_uv(pip: list[str], variables: dict[str, str], arguments: list[str]) -> bool:
    # Without bytecode, each step of a package's build would compile the build tools again.
    dropped = ("UV_", "PYTHONDONTWRITEBYTECODE")
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(dropped)}
    get_uv = [*pip, *_INSTALL, "--only-binary=:all:", UV]
    run_uv = [sys.executable, "-m", "uv", "pip", "install", *_LIKE_PIP, *arguments]
    # Errors are hidden: pip tries next, and reports its own.
    return (
        subprocess.run(get_uv, capture_output=True).returncode == 0
        and subprocess.run(run_uv, env=inherited | variables, capture_output=True).returncode == 0
    )


def main(arguments: list[str]) -> int:
    pip, config = _find_pip()
    variables = uv_variables(config)
    if variables is not None and _install_with_uv(pip, variables, arguments):
        return 0
    print("Installing with pip, which takes a minute or two.", file=sys.stderr)
    return subprocess.call([*pip, *_INSTALL, "--no-compile", *arguments])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
