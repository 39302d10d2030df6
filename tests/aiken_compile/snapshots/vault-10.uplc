-- vault.vault
(program
  1.1.0
  (case
    (constr
      0
      (force (force (builtin sndPair)))
      (force (builtin tailList))
      (force (builtin headList))
      [ (builtin indexByteString) (con bytestring #00) ]
    )
    (lam
      sndPair_0
      (lam
        tailList_1
        (lam
          headList_2
          (lam
            indexByteString_3
            (lam
              context_4
              [
                (lam
                  t_5
                  [
                    (lam
                      t_6
                      [
                        [
                          (lam
                            t_7
                            (lam
                              pair_8
                              [
                                (lam
                                  fields_9
                                  (case
                                    (constr
                                      0
                                      [ tailList_1 fields_9 ]
                                      (lam
                                        t_10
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
                                                    [ headList_2 fields_9 ]
                                                  ]
                                                ]
                                              ]
                                              [
                                                (builtin unBData)
                                                [
                                                  headList_2 [ tailList_1 t_10 ]
                                                ]
                                              ]
                                            ]
                                            (lam
                                              t_11
                                              (lam
                                                unused_12
                                                [
                                                  [
                                                    (lam
                                                      knot_13
                                                      [ knot_13 knot_13 ]
                                                    )
                                                    (lam
                                                      contains_14
                                                      (lam
                                                        items_15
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
                                                                      items_15
                                                                    ]
                                                                  ]
                                                                ]
                                                                t_11
                                                              ]
                                                              (delay
                                                                (con unit ())
                                                              )
                                                              (delay
                                                                [
                                                                  [
                                                                    contains_14
                                                                    contains_14
                                                                  ]
                                                                  [
                                                                    tailList_1
                                                                    items_15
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
                                                                            t_5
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
                                            )
                                            (delay (error))
                                            [
                                              (builtin unBData)
                                              [ headList_2 t_10 ]
                                            ]
                                            (constr
                                              0
                                              [
                                                indexByteString_3
                                                [
                                                  [
                                                    (builtin addInteger)
                                                    (con integer -1)
                                                  ]
                                                  [
                                                    (force
                                                      (force (builtin fstPair))
                                                    )
                                                    t_7
                                                  ]
                                                ]
                                              ]
                                              [
                                                indexByteString_3
                                                [
                                                  (force
                                                    (force (builtin fstPair))
                                                  )
                                                  pair_8
                                                ]
                                              ]
                                            )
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
                                                    tailList_1 [ sndPair_0 t_7 ]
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
                                [ sndPair_0 pair_8 ]
                              ]
                            )
                          )
                          [
                            (builtin unConstrData)
                            [ headList_2 [ tailList_1 t_6 ] ]
                          ]
                        ]
                        [ (builtin unConstrData) [ headList_2 t_6 ] ]
                      ]
                    )
                    [ tailList_1 t_5 ]
                  ]
                )
                [ sndPair_0 [ (builtin unConstrData) context_4 ] ]
              ]
            )
          )
        )
      )
    )
  )
)
