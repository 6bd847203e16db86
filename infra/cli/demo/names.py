"""Names that nobody could take for a real person's."""

from itertools import product
from random import Random

_QUALITIES = (
    "Amber Arctic Brisk Cobalt Copper Cosmic Crimson Dapper Electric Fuzzy Golden Indigo Jade Lucky Lunar Mellow "
    "Neon Nimble Pixel Quiet Rapid Rusty Silver Solar Turbo Velvet Violet Wild Witty Zesty"
)
_ANIMALS = (
    "Badger Bison Condor Coyote Dingo Falcon Ferret Gecko Heron Ibex Jackal Koala Lemur Lynx Mantis Marmot "
    "Narwhal Ocelot Orca Otter Panda Puffin Quokka Raven Stoat Tapir Toucan Walrus Wombat Yak"
)


def generated_names(count: int, random: Random) -> list[str]:
    """All different: "Neon Otter", and once those run out "Neon Otter 2"."""
    names = [" ".join(pair) for pair in product(_QUALITIES.split(), _ANIMALS.split())]
    random.shuffle(names)
    laps_and_places = (divmod(index, len(names)) for index in range(count))
    return [f"{names[place]} {lap + 1}" if lap else names[place] for lap, place in laps_and_places]
