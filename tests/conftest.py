def pytest_addoption(parser):
    parser.addoption("--full", action="store_true", help="also run what is too slow for CI")
    parser.addoption("--packaged", action="store_true", help="./dev package has just run")
    parser.addoption("--update-docs", action="store_true", help="rewrite the generated pages")
