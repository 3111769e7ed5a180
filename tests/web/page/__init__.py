"""The page in headless Chromium, against the real services. It is a package so that its tests share one browser."""
