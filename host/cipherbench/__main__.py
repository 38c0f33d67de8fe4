from cipherbench.cli.main import main

main()
