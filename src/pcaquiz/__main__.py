from pcaquiz.cli.app import main

main()
