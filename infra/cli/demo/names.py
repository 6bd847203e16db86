"""Generated names that are clearly not those of real people."""

from itertools import product
from random import Random

_ADJECTIVES = (
    "Amber Arctic Brisk Cobalt Copper Cosmic Crimson Dapper Electric Fuzzy Golden Indigo Jade Lucky Lunar Mellow "
    "Neon Nimble Pixel Quiet Rapid Rusty Silver Solar Turbo Velvet Violet Wild Witty Zesty"
)
_ANIMALS = (
    "Badger Bison Condor Coyote Dingo Falcon Ferret Gecko Heron Ibex Jackal Koala Lemur Lynx Mantis Marmot "
    "Narwhal Ocelot Orca Otter Panda Puffin Quokka Raven Stoat Tapir Toucan Walrus Wombat Yak"
)


def generated_names(count: int, random: Random) -> list[str]:
    """All different: "Neon Otter", and once those run out "Neon Otter 2"."""
    names = [" ".join(pair) for pair in product(_ADJECTIVES.split(), _ANIMALS.split())]
    random.shuffle(names)
    positions = (divmod(number, len(names)) for number in range(count))
    return [f"{names[index]} {repeat + 1}" if repeat else names[index] for repeat, index in positions]
