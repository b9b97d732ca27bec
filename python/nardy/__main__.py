from nardy.cli import main

main()
