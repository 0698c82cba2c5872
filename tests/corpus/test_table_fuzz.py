from tests.fuzz import tables


def test_mutated_tables_and_numbers_are_read_or_refused_without_a_crash():
    assert tables.run(cases=600, seed=1) == 600
