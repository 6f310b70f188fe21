from classtide.cli import main

main()
