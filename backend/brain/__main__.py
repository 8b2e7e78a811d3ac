from brain.frontends.main import main

main()
