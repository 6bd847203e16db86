"""Paying a fixed list of winners. A reward's id follows from what it is for, so paying twice grants once."""

from __future__ import annotations

from decimal import Decimal
from typing import TYPE_CHECKING

from chalicelib.amounts import unscale
from chalicelib.boards.board import Board
from chalicelib.boards.closing.archive import Archive, blob_name
from chalicelib.boards.closing.messages import ClosingListener, RewardsGranted
from chalicelib.boards.rewards.reward import Reward, reward_id
from chalicelib.boards.rewards.rules import Contender

if TYPE_CHECKING:
    from chalicelib.stores.archives import Archives
    from chalicelib.stores.players import PlayerStore
    from chalicelib.stores.rewards import RewardStore


class Granting:
    def __init__(
        self, archives: Archives, rewards: RewardStore, players: PlayerStore, listener: ClosingListener
    ) -> None:
        self._archives = archives
        self._rewards = rewards
        self._players = players
        self._listener = listener

    def pay_next_page(self, board: Board, archive: Archive) -> None:
        """Leaves out whoever was erased after the list was fixed. A ban since then only holds up the claim."""
        assert archive.payout is not None
        [page] = self._archives.read(
            [blob_name(archive.payout.batch, archive.payout.pages_paid)], list[Contender]
        )
        rewards = [_reward(board, archive, winner, rule) for winner in page for rule in winner.wins]
        self._rewards.grant(rewards)

        # Read after writing: an erasure that this read misses will find the rewards there.
        players = self._players.get_durable({reward.player_id for reward in rewards})
        erased = {player_id for player_id, player in players.items() if player.erased_at >= archive.begun_at}
        self._rewards.remove([reward for reward in rewards if reward.player_id in erased])
        if granted := [reward for reward in rewards if reward.player_id not in erased]:
            self._listener(RewardsGranted(board, archive.ranking, granted))


def _reward(board: Board, archive: Archive, winner: Contender, rule: int) -> Reward:
    player_id = board.ordering.player(winner.key)
    return Reward(
        reward_id=reward_id(board.uid, archive.ranking, archive.ends_at, rule, player_id),
        player_id=player_id,
        board=board.name,
        uid=board.uid,
        ranking=archive.ranking,
        position=winner.position,
        rule=rule,
        rank=winner.rank,
        score=Decimal(unscale(board.ordering.score(winner.key), board.settings.decimals)),
        type=archive.rules[rule].type,
        value=archive.rules[rule].value,
        granted_at=archive.begun_at,
    )
