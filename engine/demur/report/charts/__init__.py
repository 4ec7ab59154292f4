"""Charts as plain data, which `templates/macros/chart.html` draws. `axes` and `marks` know nothing of studies."""
