def pytest_collectstart(collector):
    """nbval compares an output's plain text. Its HTML describes pictures to the last digit."""
    if collector.path.suffix == ".ipynb":
        collector.skip_compare += ("text/html",)
