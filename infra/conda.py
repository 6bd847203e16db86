"""Installs a program from conda-forge, which needs neither root nor conda itself."""

from pathlib import Path


async def install_from_conda_forge(spec: str, prefix: Path) -> None:
    from rattler import VirtualPackage, install, solve

    packages = await solve(["conda-forge"], [spec], virtual_packages=VirtualPackage.detect())
    await install(packages, target_prefix=prefix, show_progress=False)
