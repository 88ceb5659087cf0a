"""No sequence of commands ends the daemon. scripts/stress is the long run."""
from driver import Driver


def test_random_uses_of_every_command_leave_the_daemon_running(game):
    driver = Driver(game, seed=1)
    driver.run(10_000)
    names = {name for name, _ in driver.rows}
    assert set(driver.sent) == names
    # A few are accepted only when connections meet in the right order.
    assert len(names - set(driver.accepted)) < len(names) / 10
