project: demo
title: Export orders as CSV
ready: true
spec: |
  **This is a demo. The agents are shell scripts and no model runs, but the commits, checks and merges are real.**

  The accountant copies orders out of the terminal by hand every month. Let them export the orders as a file.
acceptance: The file opens in a spreadsheet with one order on each row.
stages:
  - title: Build the export
    brief: Print the orders as CSV.
    acceptance: Any customer name survives the round trip.
    checks: [test]
  - title: Add the command
    brief: Make the export a command of `shop.sh`.
    acceptance: The command exports the same orders that `list` shows.
    checks: [test]
  - title: Announce it
    brief: Describe the export in the README and the changelog.
    acceptance: |
      - It says how to run the export.
      - It is fit to publish in your name.
    checks: [test]
    review_mode: human
