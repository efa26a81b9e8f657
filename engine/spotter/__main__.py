from spotter.cli.main import main

main()
