"""What import-linter's contracts cannot see, since they compare only siblings."""

from graphlib import TopologicalSorter

import pytest

grimp = pytest.importorskip("grimp", reason="it comes with the lint extra")


@pytest.fixture(scope="module")
def imports():
    """What each of the package's modules imports: inside functions and for type checkers too."""
    graph = grimp.build_graph("puzzlepilot", cache_dir=None)

    def is_the_extension(importer, imported):
        lines = graph.get_import_details(importer=importer, imported=imported)
        return all("_native" in line["line_contents"] for line in lines)

    return {
        module: {
            imported
            for imported in graph.find_modules_directly_imported_by(module)
            if not is_the_extension(module, imported)
        }
        for module in graph.modules
    }


def test_no_circle_runs_through_a_packages_init(imports):
    assert len(list(TopologicalSorter(imports).static_order())) > 100  # Or it raises CycleError.


def test_only_the_conformance_suite_uses_the_public_library(imports):
    users = [module for module, imported in imports.items() if "puzzlepilot" in imported]
    assert users == ["puzzlepilot.conformance"]
