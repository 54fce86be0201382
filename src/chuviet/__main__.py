from chuviet.cli import main

main()
