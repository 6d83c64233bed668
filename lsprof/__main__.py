from lsprof.cli.main import main

main()
