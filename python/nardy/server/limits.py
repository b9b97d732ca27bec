"""What one server allows its clients."""

from dataclasses import dataclass

from nardy import NardyError


@dataclass(frozen=True)
class Limits:
    max_body: int = 1_000_000
    max_plies: int = 3
    max_trials: int = 1_000_000
    max_seconds: int = 600
    max_jobs: int = 16
    max_searches: int = 256
    keep_seconds: int = 3600

    def check_rollout(self, trials: int | None, seconds: float | None) -> None:
        self.check("trials", trials or 0, self.max_trials)
        self.check("seconds", seconds or 0, self.max_seconds)

    @staticmethod
    def check(name: str, asked: float, most: int) -> None:
        if asked > most:
            raise NardyError(
                f"{name} is above this server's limit of {most:,}", reason="above_limit", name=name, limit=most
            )
