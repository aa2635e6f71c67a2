import puzzlepilot


def test_every_deal_is_solved_and_time_quantiles_are_given(cli, extension):
    (line,) = cli("evaluate", "sigmar", "--games", 20, "--workers", 1, "--json").lines
    assert (line["agent"], line["games"], line["wins"]) == ("best", 20, 20)
    times = line["seconds"]
    assert times["least"] <= times["median"] <= times["p90"] <= times["p99"] <= times["most"]
    assert line["positions"]["least"] >= 20


def test_a_search_that_runs_out_of_budget_is_no_win():
    (result,) = puzzlepilot.evaluate("sigmar", games=5, workers=1, budget=3, quintessence=True)
    assert result.wins == 0
    assert result.setting == {"quintessence": True, "old_rules": False, "budget": 3}
