def test_a_counter_that_never_fired_is_0(run_job):
    counters = run_job("wordcount", ["to be"]).counters
    assert counters["wordcount"]["words"] == 2
    assert counters["wordcount"]["never"] == counters["no such group"]["never"] == 0
    assert "no such group" not in counters and "never" not in counters["wordcount"]
