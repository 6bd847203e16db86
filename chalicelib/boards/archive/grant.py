"""Paying a fixed list of winners. A reward's id follows from what it is for, so paying twice grants once."""

from dataclasses import dataclass
from decimal import Decimal

from chalicelib.amounts import unscale
from chalicelib.boards.archive.models import Archive, blob_name
from chalicelib.boards.archive.notices import ClosingListener, RewardsGranted
from chalicelib.boards.archive.store.archives import ArchiveStore
from chalicelib.boards.model.board import Board
from chalicelib.boards.model.rewards import Contender
from chalicelib.boards.rewards.models import Reward, reward_id
from chalicelib.boards.rewards.store import RewardStore
from chalicelib.players.store import PlayerStore


@dataclass
class RewardGranter:
    archives: ArchiveStore
    rewards: RewardStore
    players: PlayerStore
    listener: ClosingListener

    def pay_next_page(self, board: Board, archive: Archive) -> None:
        """Leaves out whoever was erased after the list was fixed. A ban since then only holds up the claim."""
        assert archive.payout is not None
        [page] = self.archives.read(
            [blob_name(archive.payout.batch, archive.payout.pages_paid)], list[Contender]
        )
        rewards = [_reward(board, archive, winner, rule) for winner in page for rule in winner.wins]
        self.rewards.grant(rewards)

        # Read after writing: an erasure that this read misses will find the rewards there.
        players = self.players.consistent({reward.player_id for reward in rewards})
        erased = {player_id for player_id, player in players.items() if player.erased_at >= archive.begun_at}
        self.rewards.remove([reward for reward in rewards if reward.player_id in erased])
        if granted := [reward for reward in rewards if reward.player_id not in erased]:
            self.listener(RewardsGranted(board, archive.ranking, granted))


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
