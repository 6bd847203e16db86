"""How a reader notices that Redis has gone back in time: it remembers the highest version that it served."""

CAPACITY = 20_000


class HighWater:
    def __init__(self) -> None:
        self._versions: dict[str, int] = {}

    def get(self, name: str) -> int:
        return self._versions.get(name, 0)

    def raise_to(self, name: str, version: int) -> None:
        if version > self.get(name):
            if len(self._versions) >= CAPACITY:
                self._versions.clear()
            self._versions[name] = version
