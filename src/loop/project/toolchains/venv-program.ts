/**
 * Python, run by the user's interpreter in a workspace, with the path of a JSON request. It makes a `.venv`
 * that reads that interpreter's packages in place, with each pointer to the checkout turned to the workspace.
 * A copy would import the checkout's code, and a fresh install needs a network.
 */
export const VENV_PROGRAM = String.raw`
import importlib.util, json, os, re, shlex, shutil, site, sys, sysconfig, venv
from importlib import metadata
from pathlib import Path

request = json.loads(Path(sys.argv[1]).read_text("utf-8"))
home = Path(".venv").absolute()
programs = home / ("Scripts" if os.name == "nt" else "bin")
theirs = site.getsitepackages() + ([site.getusersitepackages()] if site.ENABLE_USER_SITE else [])
theirs = [Path(path) for path in sys.path if path in theirs]
installed = list(metadata.distributions(path=[str(path) for path in theirs]))
spare_pip = [] if importlib.util.find_spec("pip") else [
    *Path(sysconfig.get_path("stdlib")).glob("ensurepip/_bundled/pip-*.whl"),
    *Path("/usr/share/python-wheels").glob("pip-*.whl"),
][:1]


def in_workspace(text):
    """The environment may itself lie in the checkout, and stays where it is."""
    for spell in (str, lambda path: repr(path)[1:-1]):
        checkout, workspace, prefix = map(spell, (request["checkout"], request["workspace"], sys.prefix))
        pattern = rf"(?!{re.escape(prefix)}[/\\]){re.escape(checkout)}(?![\w.-])"
        text = re.sub(pattern, lambda _: workspace, text)
    return text


def borrow_packages():
    version = "python%d.%d%s" % (*sys.version_info[:2], "t" * ("t" in getattr(sys, "abiflags", "")))
    ours = home / ("Lib" if os.name == "nt" else f"lib/{version}") / "site-packages"
    paths = [*request["sources"], *theirs, *spare_pip]
    (ours / "00-borrowed.pth").write_text("".join(f"{path}\n" for path in paths), "utf-8")
    for folder in reversed(theirs):
        for file in folder.glob("*editable*.py"):
            (ours / file.name).write_text(in_workspace(file.read_text("utf-8")), "utf-8")
        for file in folder.glob("*.pth"):
            lines = [line for line in file.read_text("utf-8").splitlines() if line[:1] not in ("", "#")]
            lines = [line if line.startswith("import") else os.path.realpath(folder / line) for line in lines]
            (ours / file.name).write_text(in_workspace("\n".join(lines)), "utf-8")


def add_program(name, target):
    module, _, function = target.split("[")[0].strip().partition(":")
    python = shlex.quote((programs / "python").as_posix())
    if not (programs / name).exists() and not (programs / f"{name}.exe").exists():
        (programs / name).write_bytes(f"""#!/bin/sh
'''exec' {python} "$0" "$@"
' '''
import sys, {module}
if __name__ == "__main__":
    sys.exit(sys.modules["{module}"].{function}())
""".encode())
        (programs / name).chmod(0o755)


def borrow_programs():
    for script in request["scripts"]:
        add_program(*script.split("="))
    for entry in (entry for each in installed for entry in each.entry_points):
        if entry.group == "console_scripts" and ":" in entry.value:
            add_program(entry.name, entry.value)
    # Compiled tools, such as ruff, are no entry points.
    for file in Path(sysconfig.get_path("scripts")).glob("*") if sys.prefix != sys.base_prefix else []:
        if file.is_file() and not file.name.startswith(("python", "pip")) and not (programs / file.name).exists():
            with file.open("rb") as content:
                if os.name != "nt" and content.read(2) != b"#!":
                    shutil.copy(file, programs)


def add_alias():
    """A plan may call the environment by the name that it has in the checkout, as in venv/bin/pytest."""
    original = Path(sys.prefix)
    alias = Path(in_workspace(str(original.parent)), original.name)
    if request["alias"] and os.name != "nt" and not os.path.lexists(alias):
        alias.mkdir(parents=True)
        (alias / ".gitignore").write_text("*\n")
        for name in ("bin", "lib", "pyvenv.cfg"):
            (alias / name).symlink_to(home / name)


def lacking():
    sys.path += map(str, spare_pip)
    try:
        from pip._vendor.packaging.requirements import InvalidRequirement, Requirement
    except ImportError:
        yield from request["requirements"]
        return
    key = lambda name: re.sub(r"[-_.]+", "-", name or "").lower()
    versions = {key(each.metadata["Name"]): each.version for each in reversed(installed)}
    versions["python"] = "%d.%d.%d" % sys.version_info[:3]
    locked = {}
    for name, version in (pin.split("==") for pin in request["locked"]):
        locked.setdefault(key(name), []).append(version)
    yield from (name for name in locked if versions.get(name, locked[name][0]) not in locked[name])
    for text in request["requirements"]:
        try:
            wanted = Requirement(text)
        except InvalidRequirement:
            continue
        version = versions.get(key(wanted.name))
        if not wanted.marker or wanted.marker.evaluate({"extra": ""}):
            if version is None or not wanted.specifier.contains(version, prereleases=True):
                yield text


if request["borrow"]:
    venv.create(home, clear=True, symlinks=os.name != "nt")
    (home / ".gitignore").write_text("*\n")
    borrow_packages()
    borrow_programs()
    add_alias()
    missing = ", ".join(lacking())
    print(f"Lacking: {missing}" if missing else "Nothing is lacking.")

# Further down the PATH, these would test the checkout's code, or install into the user's environment.
for name in ("pip", "pip3"):
    add_program(name, "pip._internal.cli.main:main")
for name in ("pytest", "py.test"):
    add_program(name, "pytest:console_main")
add_program("coverage", "coverage.cmdline:main")
`;
