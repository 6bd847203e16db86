"""Granting and listing rewards, and claiming each exactly once."""

import secrets
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from chalicelib.boards.rewards.models import Reward, RewardClaim, RewardWithClaim
from chalicelib.boards.rewards.store import RewardStore
from chalicelib.clock import Clock
from chalicelib.errors import Conflict, Forbidden, NotFound, quoted
from chalicelib.players.store import PlayerStore


@dataclass
class Rewards:
    store: RewardStore
    players: PlayerStore
    clock: Clock

    def grant(self, rewards: Sequence[Reward]) -> list[Reward]:
        """Returns those granted. A player who was erased since winning gets none. A ban only blocks the claim."""
        self.store.add(rewards)
        # Read after writing, so that an erasure is either seen here or finds the rewards itself.
        players = self.players.consistent({reward.player_id for reward in rewards})
        erased = {r.player_id for r in rewards if players[r.player_id].erased_at >= r.granted_at}
        self.store.remove([reward for reward in rewards if reward.player_id in erased])
        return [reward for reward in rewards if reward.player_id not in erased]

    def of(self, player_id: str, after: str | None = None) -> Iterator[RewardWithClaim]:
        """Latest period first. `after` is a reward's id."""
        return self.store.of(player_id, after)

    def claim(self, player_id: str, reward_id: str, claim_id: str | None) -> RewardWithClaim:
        """A repeat of the first claim's `claim_id` succeeds again, so that a lost reply loses no reward."""
        reward = self.store.get(player_id, reward_id)
        if reward is None:
            message = f"Player {quoted(player_id)} has no reward {quoted(reward_id)}"
            raise NotFound(message, field="rewardId", code="unknown_reward")
        if self.players.consistent([player_id])[player_id].banned:
            raise Forbidden("A banned player can't claim rewards", field="playerId", code="banned")
        own = RewardClaim(claim_id, self.clock.now(), secrets.token_hex(8))
        first = self.store.claim(reward, own)
        if first != own and (claim_id is None or claim_id != first.claim_id):
            raise Conflict("The reward has been claimed already", field="rewardId", code="already_claimed")
        return RewardWithClaim(reward, first)
