from eigendash.cli.main import main

main()
