"""Pictures from arrays and labels. Each kind draws on the axes that `canvas.render` gives it."""
