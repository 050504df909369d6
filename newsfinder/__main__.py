from newsfinder.commands.shared.main import main

main()
