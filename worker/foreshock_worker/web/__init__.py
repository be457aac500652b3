"""The page that people look at: as a file, for a backtest, and live."""
