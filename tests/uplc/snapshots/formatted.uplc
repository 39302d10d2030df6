(program
  1.1.0
  (lam
    x
    (case
      (constr 0 x)
      (lam
        x
        [
          [
            (force (builtin trace))
            (con string "λ, and a text that does not fit its line")
          ]
          x
        ]
      )
      (con data (I 1))
    )
  )
)
