from newsfinder.cli.main import main

main()
