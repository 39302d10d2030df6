-- vault.vault
(program
  1.1.0
  (case
    (constr
      0
      (force (force (builtin sndPair)))
      (force (builtin tailList))
      (force (builtin headList))
    )
    (lam
      sndPair_0
      (lam
        tailList_1
        (lam
          headList_2
          (lam
            context_3
            [
              (lam
                t_4
                [
                  (lam
                    t_5
                    [
                      (lam
                        t_6
                        (case
                          (constr
                            0
                            [
                              [ (builtin equalsInteger) (con integer 1) ]
                              [ (force (force (builtin fstPair))) t_6 ]
                            ]
                            (lam
                              pair_7
                              (case
                                (constr
                                  0
                                  [
                                    [ (builtin equalsInteger) (con integer 0) ]
                                    [ (force (force (builtin fstPair))) pair_7 ]
                                  ]
                                  (lam
                                    fields_8
                                    (case
                                      (constr
                                        0
                                        [ tailList_1 fields_8 ]
                                        (lam
                                          t_9
                                          (case
                                            (constr
                                              0
                                              [
                                                [
                                                  (builtin equalsByteString)
                                                  [
                                                    (builtin blake2b_256)
                                                    [
                                                      (builtin unBData)
                                                      [ headList_2 fields_8 ]
                                                    ]
                                                  ]
                                                ]
                                                [
                                                  (builtin unBData)
                                                  [
                                                    headList_2
                                                    [ tailList_1 t_9 ]
                                                  ]
                                                ]
                                              ]
                                              (lam
                                                t_10
                                                [
                                                  [
                                                    (lam
                                                      knot_11
                                                      [ knot_11 knot_11 ]
                                                    )
                                                    (lam
                                                      contains_12
                                                      (lam
                                                        items_13
                                                        (force
                                                          (case
                                                            (constr
                                                              0
                                                              [
                                                                [
                                                                  (builtin
                                                                    equalsByteString
                                                                  )
                                                                  [
                                                                    (builtin
                                                                      unBData
                                                                    )
                                                                    [
                                                                      headList_2
                                                                      items_13
                                                                    ]
                                                                  ]
                                                                ]
                                                                t_10
                                                              ]
                                                              (delay
                                                                (con unit ())
                                                              )
                                                              (delay
                                                                [
                                                                  [
                                                                    contains_12
                                                                    contains_12
                                                                  ]
                                                                  [
                                                                    tailList_1
                                                                    items_13
                                                                  ]
                                                                ]
                                                              )
                                                            )
                                                            (force
                                                              (builtin
                                                                ifThenElse
                                                              )
                                                            )
                                                          )
                                                        )
                                                      )
                                                    )
                                                  ]
                                                  [
                                                    (builtin unListData)
                                                    [
                                                      headList_2
                                                      [
                                                        tailList_1
                                                        [
                                                          tailList_1
                                                          [
                                                            tailList_1
                                                            [
                                                              tailList_1
                                                              [
                                                                tailList_1
                                                                [
                                                                  tailList_1
                                                                  [
                                                                    tailList_1
                                                                    [
                                                                      tailList_1
                                                                      [
                                                                        sndPair_0
                                                                        [
                                                                          (builtin
                                                                            unConstrData
                                                                          )
                                                                          [
                                                                            headList_2
                                                                            t_4
                                                                          ]
                                                                        ]
                                                                      ]
                                                                    ]
                                                                  ]
                                                                ]
                                                              ]
                                                            ]
                                                          ]
                                                        ]
                                                      ]
                                                    ]
                                                  ]
                                                ]
                                              )
                                              (delay (error))
                                              [
                                                (builtin unBData)
                                                [ headList_2 t_9 ]
                                              ]
                                            )
                                            (force (builtin ifThenElse))
                                          )
                                        )
                                        (delay (error))
                                        [
                                          sndPair_0
                                          [
                                            (builtin unConstrData)
                                            [
                                              headList_2
                                              [
                                                sndPair_0
                                                [
                                                  (builtin unConstrData)
                                                  [
                                                    headList_2
                                                    [
                                                      tailList_1
                                                      [ sndPair_0 t_6 ]
                                                    ]
                                                  ]
                                                ]
                                              ]
                                            ]
                                          ]
                                        ]
                                      )
                                      (force (force (builtin chooseList)))
                                    )
                                  )
                                  (delay (error))
                                  [ sndPair_0 pair_7 ]
                                )
                                (force (builtin ifThenElse))
                              )
                            )
                            (delay (error))
                            [ (builtin unConstrData) [ headList_2 t_5 ] ]
                          )
                          (force (builtin ifThenElse))
                        )
                      )
                      [
                        (builtin unConstrData) [ headList_2 [ tailList_1 t_5 ] ]
                      ]
                    ]
                  )
                  [ tailList_1 t_4 ]
                ]
              )
              [ sndPair_0 [ (builtin unConstrData) context_3 ] ]
            ]
          )
        )
      )
    )
  )
)
